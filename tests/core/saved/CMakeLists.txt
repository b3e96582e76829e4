litelens_test(saved litelens_saved)
