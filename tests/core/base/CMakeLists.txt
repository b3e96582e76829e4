litelens_test(base litelens_base)
