// The parts of vector_kernel(), which FlowKernel describes. Highway compiles the file of each once
// for each instruction set, and picks one at run time.
#pragma once

#include "sim/fluid/flow_kernel.h"

namespace cindertide {

void vector_survey(const Neighbourhood& around, Survey& survey);
Extent vector_flow(const Survey& survey, const CellBits& blocked, FluidCells& cells,
                   Outflows& outflows);
Extent vector_credit(FaceFlow& flow, const CellBits& blocked, FluidCells& cells);

}  // namespace cindertide
