filterscope_test(cli filterscope_cli)
add_dependencies(test-cli filterscope)
