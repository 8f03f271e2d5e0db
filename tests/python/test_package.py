import levykit as lk


def test_the_command_and_the_package_are_one_version(cli):
    assert cli("--version").stdout.split() == ["levykit", lk.__version__]
