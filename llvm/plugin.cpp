/* Loading the plugin is enough to put the pass into every code generator that its host makes. */
#include "llvm/pass.hpp"

#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Target/RegisterTargetPassConfigCallback.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace {

// NOLINTNEXTLINE(bugprone-throwing-static-initialization,cert-err58-cpp): this is how LLVM registers one
const RegisterTargetPassConfigCallback hook([](TargetMachine &machine, PassManagerBase &, TargetPassConfig *config) {
    host_client client{};
    if (plugin_client(machine.getTargetTriple().normalize().c_str(), &client))
        eqsel::insert_pass(machine, *config, client, nullptr);
});

} // namespace

/* Hosts that load pass plugins insist on this. It has nothing to add. */
extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
    return {LLVM_PLUGIN_API_VERSION, "eqsel", EQSEL_VERSION, [](PassBuilder &) {}};
}
