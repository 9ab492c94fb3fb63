#ifndef AOE_PASSES_PASSES_TD
#define AOE_PASSES_PASSES_TD

include "mlir/Pass/PassBase.td"

class Ascend_Pass<string flag> : Pass<flag, "::mlir::ModuleOp"> {
  let dependentDialects = ["::aoe::ascend::AscendDialect"];
}

defvar TargetOptions = [
  Option<"target", "target", "std::string", "automaticTarget",
         "The chip to tune for, or 'host'; 'auto' is the source's chip, or else Ascend910B2">,
  Option<"threads", "threads", "int64_t", "0",
         "The host's threads; 0 takes every processor that this process may use">,
  Option<"socConfig", "soc-config", "std::string", "",
         "A chip's .ini file: one of CANN's, or what 'aoe-bank calibrate' wrote">];

defvar BankOption = Option<"bank", "bank", "std::string", "defaultBankFolder",
                           "The tune bank's folder, or 'none'">;

defvar InputShapeOption = Option<"inputShape", "input-shape", "std::string", "",
    "Shapes in ATC's syntax, such as ids:1,128;mask:1,128">;

defvar ShapeOptions = [
  InputShapeOption,
  Option<"dynamicBatchSize", "dynamic-batch-size", "std::string", "",
         "Gears for the first axis, such as 1,2,4">,
  Option<"dynamicImageSize", "dynamic-image-size", "std::string", "",
         "Gears for height and width, such as 416,416;832,832">,
  Option<"dynamicDims", "dynamic-dims", "std::string", "",
         "Gears with a size for each -1, such as 1,32;8,128">];

defvar RuleOptions = [
  Option<"rules", "rules", "std::string", "",
         "The rules to use, separated by commas, or 'all' or 'none'">,
  Option<"skipRules", "skip-rules", "std::string", "", "The rules to leave out">,
  Option<"cannVersion", "cann-version", "std::string", "defaultCannVersion",
         "The CANN that will compile the model">];

defvar TestDataOption = Option<"testData", "test-data", "std::string", "",
    "A folder of input_N.pb to run the model on; without it, inputs are seeded">;

defvar ServerOptions = [
  Option<"servers", "servers", "std::string", "",
         "The aoe-servers to measure on, such as a:8000,b:8000">,
  Option<"serverCa", "server-ca", "std::string", "",
         "The PEM certificate by which to trust the servers; it turns TLS on">,
  Option<"tokenFile", "token-file", "std::string", "",
         "A file with the servers' token; without it, AOE_SERVER_TOKEN">];

defvar ShareOption = Option<"sharesBank", "share-bank", "bool", "false",
    "Let every user read and write the bank's files, whose mode is otherwise 640">;

def SetHardware : Ascend_Pass<"ascend-set-hardware"> {
  let summary = "Records what the later passes must know of the hardware";
  let description = [{
    `ascend.ai_cores` limits an Ascend chip's cores. `ascend.remote_host` names
    the servers' target, which `target=auto` then takes. For the host it also
    describes their processor, which is then the one that is tuned for.
  }];
  let options = TargetOptions # [
    Option<"aiCores", "ai-cores", "int64_t", "0",
           "The most cube cores to use, as ATC's --aicore_num; 0 takes all">
  ] # ServerOptions;
}

def SetPrecision : Ascend_Pass<"ascend-set-precision"> {
  let summary = "Sets the precision mode in which ATC will compile the graph";
  let description = [{
    The mode decides which fp32 operators become fp16, and so the types and the
    costs of tasks. The host always computes in the model's own types.
  }];
  let options = [
    Option<"precisionMode", "precision-mode", "std::string", "",
           "force_fp16, allow_fp32_to_fp16, must_keep_origin_dtype or "
           "allow_mix_precision; empty keeps the graph's, or else the first">];
}

def Rewrite : Ascend_Pass<"ascend-rewrite"> {
  let summary = "Applies the rewrites that pay, and verifies them";
  let description = [{
    Works on each original graph, with its dynamic dimensions, and renews its
    clones. The shapes only say at which sizes a rewrite is priced, and which
    fixed axes must stay free to change. Each rewrite is run before and after,
    and so is the whole graph where its weights are there. One that changes a
    result is undone. `ascend.changes` lists what was applied, undone and
    blocked. A dump or a profile is left as it is.
  }];
  let options = TargetOptions # ShapeOptions # RuleOptions # [
    TestDataOption,
    Option<"fusedOps", "fused-ops", "bool", "false",
           "Also emit CANN's fused operators, which are not standard ONNX">,
    Option<"freezeShapes", "freeze-shapes", "bool", "false",
           "Fix the model's inputs at input-shape">];
}

def CheckPrecision : Ascend_Pass<"ascend-check-precision"> {
  let summary = "Finds the nodes that overflow or lose accuracy in fp16";
  let description = [{
    Runs each original graph on the host, in its own types and with fp16
    emulated. Where the outputs differ, it marks the operators that restore them
    with `ascend.keep_dtype`. It does nothing for the host as a target, and for a
    graph that cannot run.
  }];
  let options = TargetOptions # ShapeOptions # [TestDataOption];
}

def ExportModel : Ascend_Pass<"ascend-export-model"> {
  let summary = "Writes optimized.onnx, and the list for ATC's --keep_dtype";
  let description = [{
    Writes the original graph if it came from ONNX or has been changed. What
    rewrites compute from weights is computed here.
  }];
  let options = [
    Option<"report", "report", "std::string", "defaultReportFolder",
           "The folder for the two files, or 'none'">];
}

def SetInputShapes : Ascend_Pass<"ascend-set-input-shapes"> {
  let summary = "Adds a clone of the graph for each shape that its inputs are given";
  let description = [{
    Later passes work on the clones, and the original keeps its dynamic
    dimensions. A size also fixes every other axis that has the same symbol. A
    size that differs from one that the model fixes replaces it, as in ATC, with
    a warning. Ranges give a clone for their least sizes and one for their
    greatest. Gears give a clone each, and fill in the sizes of -1; without
    gears, -1 leaves its axis as it is.

    `ascend.warnings` names each Reshape that has a batch or a length baked in,
    each gear that the model does not accept, and the operators whose results
    padding would change.
  }];
  let options = ShapeOptions;
}

def ChooseGears : Ascend_Pass<"ascend-choose-gears"> {
  let summary = "Chooses the gears that run the observed shapes in the least time";
  let description = [{
    Predicts the model's time for each observed shape, chooses the gears with
    the least total when each shape is padded to one, and adds their clones as
    `ascend-set-input-shapes` does.
  }];
  let options = TargetOptions # [
    InputShapeOption,
    Option<"observedShapes", "observed-shapes", "std::string", "",
           "A list of shapes, or a profile of the model">,
    Option<"gears", "gears", "int64_t", "defaultGears", "The most gears to choose">];
}

def InlineSubgraphs : Ascend_Pass<"ascend-inline-subgraphs"> {
  let summary = "Undoes partitioning, so that a tuned graph can be tuned again";
  let description = [{
    Replaces each `ascend.subgraph` by its operators, and drops its schedule.
  }];
}

def InferShapes : Ascend_Pass<"ascend-infer-shapes"> {
  let summary = "Refines types, and folds the arithmetic that builds shapes";
  let description = [{
    Derives each shape as an expression over the inputs' symbols, and makes a
    size static wherever the expression is constant. An operator becomes a
    constant when its elements follow from static shapes, or when it has only
    constant operands and at most 4096 elements. Weights are never read.
    An If whose condition is known becomes its branch. Operators whose results
    are not used are removed.
  }];
}

def TraceDynamicShapes : Ascend_Pass<"ascend-trace-dynamic-shapes"> {
  let summary = "Traces each operator with a dynamic shape to its causes";
  let description = [{
    Lists the graph's symbols in `ascend.dynamic_dims`, each with the input or
    node that introduces it, and marks each operator that has a dynamic operand
    or result with the symbols that it depends on.
  }];
  let options = [
    Option<"printShapes", "print-shapes", "bool", "false",
           "Print each result's symbolic shape as a remark">];
}

def FindFusions : Ascend_Pass<"ascend-find-fusions"> {
  let summary = "Marks groups of operators that one kernel could run";
  let description = [{
    Finds the decomposed forms of attention, LayerNorm, RMSNorm, rotary
    embedding, SwiGLU, GELU and SiLU by their dataflow. Among the remaining
    operators it finds convolutions and matrix products with elementwise
    epilogues, and elementwise chains. An operator is in at most one group, and
    only a group's last result may be used outside it.
  }];
}

def SuggestRewrites : Ascend_Pass<"ascend-suggest-rewrites"> {
  let summary = "Lists changes to the model that would make it faster";
  let description = [{
    Writes `ascend.suggestions`, and changes no operator. It lists what the rules
    of `ascend-rewrite` would do if the weights were there, the changes that may
    alter results, the operators that stay on the AI CPU, and what blocks CANN's
    own fusions.
  }];
  let options = TargetOptions # RuleOptions;
}

def FoldMatMulOperands : Ascend_Pass<"ascend-fold-matmul-operands"> {
  let summary = "Folds transposes and biases into matrix products, as ATC does";
  let description = [{
    A transpose of an operand's last two axes becomes a flag of the product, and
    a following addition of a vector becomes its bias. Both are part of
    the key under which CANN looks up a tiling.
  }];
}

def Partition : Ascend_Pass<"ascend-partition"> {
  let summary = "Groups operators into the kernels that the target will run";
  let description = [{
    Wraps each kernel in an `ascend.subgraph`, and lets the target choose
    layouts. Views, shape arithmetic and what is computed from weights alone
    cost no kernel, and stay outside. On Ascend, the bodies of If, Loop and the
    like are partitioned too. A kernel ends where its tiles would not fit a
    core's buffers.
  }];
  let options = TargetOptions # [
    Option<"searchesCuts", "search-cuts", "bool", "false",
           "Cut a kernel in two where that is predicted, and on the host measured, to pay">];
}

def PriceFusions : Ascend_Pass<"ascend-price-fusions"> {
  let summary = "Predicts what each fusion opportunity would save";
  let description = [{
    The saving is the cost of the kernel boundaries that partitioning left
    inside the group. So a group that the target fuses anyway saves nothing.
  }];
  let options = TargetOptions;
}

def Tune : Ascend_Pass<"ascend-tune"> {
  let summary = "Searches a schedule for each distinct subgraph";
  let description = [{
    Subgraphs with equal keys are one task. A task that is in the bank takes its
    record, and the others are searched and banked. Each subgraph gets a
    `schedule` and a `tuning` attribute.
  }];
  let options = TargetOptions # [
    BankOption,
    Option<"budget", "budget", "double", "defaultBudgetSeconds",
           "Seconds of wall time for the search">,
    Option<"strategy", "strategy", "std::string", "defaultStrategy",
           "One or more of GA, RL and random, separated by commas">,
    Option<"seed", "seed", "uint64_t", "defaultSeed", "The search's random seed">,
    Option<"device", "device", "std::string", "automaticDevice",
           "The Ascend devices to measure on, such as 0,1, or 'none'; 'auto' takes device 0 if there is one, or all of the servers'">,
    Option<"deviceTimeout", "device-timeout", "double", "defaultDeviceTimeoutSeconds",
           "Seconds after which a trial on the device counts as hung">
  ] # ServerOptions # [
    Option<"shard", "shard", "std::string", "",
           "I/N searches only part I of N of the tasks, counted from 0">,
    Option<"retunes", "retune", "bool", "false",
           "Search banked tasks again, and store only a better result">,
    Option<"readsBank", "read-bank", "bool", "true",
           "Look tasks up in the bank; without that, results are still stored">,
    ListOption<"tuneNames", "tune-names", "std::string",
               "Search only the tasks that hold one of these nodes, or one of tune-types">,
    ListOption<"tuneTypes", "tune-types", "std::string",
               "Operator types, as we, the source or CANN call them">,
    Option<"compilers", "compilers", "int64_t", "0",
           "The most candidates that are compiled at once; 0 is one for each processor">,
    Option<"showsProgress", "progress", "bool", "true",
           "Show a progress bar on a terminal">,
    Option<"logsRounds", "log-rounds", "bool", "false",
           "Print a line for each round of a search, as Auto Tune does">,
    ShareOption];
}

def ApplyBank : Ascend_Pass<"ascend-apply-bank"> {
  let summary = "Attaches banked schedules without searching";
  let description = [{
    A subgraph that already has a schedule keeps it. The bank is only read, and
    need not exist. A remark says why tasks were not found in it.
  }];
  let options = TargetOptions # [BankOption];
}

def Emit : Ascend_Pass<"ascend-emit"> {
  let summary = "Writes CANN's bank files, the report and the summary";
  let description = [{
    Reads the findings of the other passes from the IR, which it leaves
    unchanged. The summary goes to standard error.
  }];
  let options = TargetOptions # [
    BankOption,
    Option<"report", "report", "std::string", "defaultReportFolder",
           "The folder for result.json and report.html, or 'none'">,
    Option<"exportsUnchecked", "export-unchecked", "bool", "false",
           "Also export predictions for chips and kernels that no device has checked">,
    Option<"printsSummary", "summary", "bool", "true", "Print the summary">,
    ShareOption];
}

#endif // AOE_PASSES_PASSES_TD
