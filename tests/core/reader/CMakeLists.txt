litelens_test(reader litelens_formats flatbuffers::flatbuffers)
