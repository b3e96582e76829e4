litelens_test(gpu litelens_analysis)
