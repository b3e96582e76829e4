litelens_test(model litelens_model)
