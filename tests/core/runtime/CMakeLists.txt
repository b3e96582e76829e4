litelens_test(runtime litelens_runtime hwy::hwy)
