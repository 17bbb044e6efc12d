/* When a block computes an input of its successor's phi at no cost, LLVM's structurizer hoists that instruction, and
 * then takes the phi's value on the way round the block from an earlier phi. If the block has several predecessors,
 * lanes that came through another of them get the wrong value. So such a block gets an empty one before its successor.
 */
#include "llvm/amdgpu/passes.hpp"

#include <llvm/IR/CFG.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace {

bool is_exposed(const BasicBlock &block) {
    const BasicBlock *next = block.getSingleSuccessor();
    return next && next != &block && block.hasNPredecessorsOrMore(2) && any_of(next->phis(), [&](const PHINode &phi) {
               const auto *input = dyn_cast<Instruction>(phi.getIncomingValueForBlock(&block));
               return input && input->getParent() == &block && !isa<PHINode>(input) && !input->mayReadOrWriteMemory() &&
                      none_of(input->operand_values(), [&](const Value *operand) {
                          return isa<PHINode>(operand) && cast<PHINode>(operand)->getParent() == &block;
                      });
           });
}

} // namespace

bool eqsel::guard_joins(Function &function) {
    SmallVector<BasicBlock *, 8> exposed;
    for (BasicBlock &block : function)
        if (is_exposed(block))
            exposed.push_back(&block);
    for (BasicBlock *block : exposed)
        block->splitBasicBlock(block->getTerminator());
    return !exposed.empty();
}
