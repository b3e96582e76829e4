litelens_test(run litelens_run)
