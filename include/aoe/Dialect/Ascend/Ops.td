include "aoe/Dialect/Ascend/Findings.td"

include "aoe/Dialect/Ascend/GraphOps.td"
include "aoe/Dialect/Ascend/IndexingOps.td"
include "aoe/Dialect/Ascend/MathOps.td"
include "aoe/Dialect/Ascend/NetworkOps.td"
include "aoe/Dialect/Ascend/ShapeOps.td"
