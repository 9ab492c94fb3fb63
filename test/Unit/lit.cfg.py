import lit.formats

config.name = "aoe-unit"
config.test_format = lit.formats.GoogleTest(".", "-unit-tests")
config.test_source_root = f"{config.build_root}/bin"
config.test_exec_root = f"{config.build_root}/test/Unit"
config.environment["AOE_SHARED_DIR"] = config.shared
config.environment["AOE_CACHE_DIR"] = "none"
