# REQUIRES: onnx
# RUN: %{fresh} && %{with-tools} %s

"""The converter's configuration, as users save it and as they get it wrong."""

from pathlib import Path

from aoe_runs import aoe, save, says
from lite_runs import encoder, tune

model = save("text", encoder)
CLEAN = """[ascend_context]
input_shape=ids:[-1,8];mask:[-1,8]
dynamic_dims=[1~2],[4];[1~2],[4]
precision_mode=preferred_fp32
"""
WRITTEN = """[acl_init_options]
ge.socVersion=Ascend910B3

[acl_option_cfg_param]
dynamic_batch_size=1,2,4
input_shape=ids:-1,8;mask:-1,8

[ascend_context]
precision_mode=preferred_fp32
"""
TYPED = """; 配置
  # gears
[ Ascend_Context ]
Input_Shape = “ids：[-1， 8]; mask:[-1, 8];”\t# two inputs
dynamic_dims = [1~2], [2], [4] ; [1~2], [2], [4] ; gears
output_type = ''
PRECISION_MODE='Preferred_FP32' ; safer than fp16
"""
BY_POSITION = """[acl_option_cfg_param]
input_shape_vector="[-1,8];[-1,8]"
dynamic_batch_size="1,2,4"
[acl_init_options]
ge.exec.Precision_Mode=allow_fp32_to_fp16
"""


def written(config, *flags):
    return Path(tune(model, config, *flags).lite["config"]).read_text()


for config in [
    CLEAN,
    WRITTEN,
    BY_POSITION,
    CLEAN.replace("[1~2],[4];[1~2],[4]", "'[1~2], [4]'") + "output_type =",
    TYPED.replace("\n", "\r\n").encode("utf-8-sig"),
    TYPED.encode("utf-16"),
    TYPED.encode("gbk"),
]:
    assert written(config) == WRITTEN, config

says(tune(model, ""), "no operator was tuned")

# A flag wins, and a key that is no flag is passed on.
text = written(CLEAN + "plugin_custom_ops=All", "--input_shape=ids:3,8;mask:3,8")
assert "ids:3,8" in text and "dynamic" not in text and "plugin_custom_ops=All" in text
run = tune(model, CLEAN + "[aoe_global_options]\njob_type=2\nreport=chosen")
assert run.report_folder == "chosen"
assert "job_type" not in Path(run.lite["config"]).read_text()

for config, cause in [
    ("My settings\n" + CLEAN, "line 1 is neither"),
    ("input_format=ND", "outside any section"),
    (CLEAN + "input_format=a=b", "line 5 is neither"),
    (CLEAN + "input_format=ND.", "input_format must be one of"),
    (CLEAN + "precision_mode=fp32", "must be one of enforce_fp16"),
    (CLEAN + "op_select_impl_mode=fast", "op_select_impl_mode must be one of"),
    (CLEAN + "insert_op_config_file_path=no", "insert_op_config_file_path names 'no'"),
    (CLEAN.replace("precision", "precison"), "Did you mean 'precision_mode'"),
    (CLEAN.replace("context", "contxt"), "Did you mean 'ascend_context'"),
    (BY_POSITION.replace(";[-1,8]", ""), "Shapes: 1. Inputs: 2"),
    (CLEAN + "provider=ge", "compiled when it is loaded"),
    (CLEAN.replace("[1~2],[4]", "1,2"), "must be in brackets"),
    (CLEAN.replace("1~2", "2~1"), "neither a positive size"),
    (CLEAN.replace("1~2", "1~2000000000"), "more than 100 gears"),
    (CLEAN.replace("[4];", "[4],[5];"), "same number of gears"),
    (CLEAN.replace("-1", "1"), "Such inputs: 0"),
    ("[acl_option_cfg_param]\nshape=1", "refuses the key 'shape'"),
    ("[aoe_tuning_options]\nno_such=1", "no_such"),
    ("#" * 2**21, "larger than 1 MiB"),
]:
    says(tune(model, config, code=1), cause, "config.ini")

for flag, cause in [
    ("--allow=all", "exclude each other"),
    ("--out_nodes=a:0", "is a flag of ATC"),
    ("--soc_version=host", "needs an Ascend chip"),
    ("--report=a b", "a space or a comma"),
]:
    says(tune(model, CLEAN, flag, code=2), cause)
says(aoe("--lite_config=absent.ini", "-m", model, code=1), "absent.ini")
