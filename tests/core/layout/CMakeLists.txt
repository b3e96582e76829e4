litelens_test(layout litelens_layout)
