litelens_test(run_command nlohmann_json::nlohmann_json)
add_dependencies(test_run_command litelens-cli)
