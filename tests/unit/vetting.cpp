#include "llvm/vetting.hpp"

#include <llvm/AsmParser/Parser.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

extern "C" {
#include "tests/unit/test.h"
}

using namespace llvm;

namespace {

constexpr const char *AARCH64 = "aarch64-unknown-linux-gnu";
constexpr const char *ARM = "armv7a-unknown-linux-gnueabihf";
constexpr const char *AMDGPU = "amdgcn-amd-amdhsa";
constexpr const char *EMPTY = "define void @f() { ret void }";

struct Setup {
    std::string triple = AARCH64, cpu = "", features = "";
    TargetOptions options = {};
    Reloc::Model relocation = Reloc::PIC_;
    CodeModel::Model code_model = CodeModel::Small;
};

std::unique_ptr<TargetMachine> make_target(const Setup &setup) {
    Triple triple(setup.triple);
    std::string error;
    const Target *target = TargetRegistry::lookupTarget(triple, error);
    assert_non_null(target);
    return std::unique_ptr<TargetMachine>(target->createTargetMachine(triple, setup.cpu, setup.features, setup.options,
                                                                      setup.relocation, setup.code_model));
}

/* The verdicts of one Vetter on the functions that `ir` defines, joined by '|'. */
std::string verdicts(const std::string &ir, const Setup &setup = {}) {
    LLVMContext context;
    SMDiagnostic error;
    std::unique_ptr<Module> module = parseAssemblyString(ir, error, context);
    if (!module)
        return "bad IR: " + error.getMessage().str();
    std::unique_ptr<TargetMachine> target = make_target(setup);
    module->setTargetTriple(target->getTargetTriple());
    module->setDataLayout(target->createDataLayout());
    eqsel::Vetter vetter;
    std::string joined;
    for (Function &function : *module)
        if (!function.isDeclaration())
            joined += "|" + vetter.refusal(function, *target);
    return joined.substr(1);
}

void expect(const std::string &reason, const std::string &ir, const Setup &setup = {}) {
    std::string found = verdicts(ir, setup);
    if (found != reason)
        fail_msg("'%s', not '%s', for %s %s %s\n%s", found.c_str(), reason.c_str(), setup.triple.c_str(),
                 setup.cpu.c_str(), setup.features.c_str(), ir.c_str());
}

std::string function(const std::string &attributes, const std::string &body = "") {
    return "define void @f(ptr %p, float %x, i32 %n) " + attributes + " {\n" + body + "\nret void\n}\n";
}

std::string with_flag(const std::string &flag) {
    return EMPTY + ("\n!llvm.module.flags = !{!0}\n!0 = !{i32 1, " + flag + "}");
}

TEST(attributes_are_vetted_on_functions_calls_and_callees) {
    const struct {
        const char *attribute, *name;
        bool on_callee;
    } refused[] = {
        {"naked", "naked", false},
        {"speculative_load_hardening", "speculative_load_hardening", false},
        {R"("ptrauth-calls")", "ptrauth-calls", false},
        {R"("aarch64_pstate_sm_enabled" "target-features"="+sme")", "aarch64_pstate_sm_enabled", true},
        {R"("aarch64_inout_za")", "aarch64_inout_za", true},
        {R"("cmse_nonsecure_call")", "cmse_nonsecure_call", true},
        {R"("amdgpu-ieee"="false")", "amdgpu-ieee", true},
        {R"("never-heard-of")", "never-heard-of", true},
    };
    for (auto [attribute, name, on_callee] : refused) {
        std::string reason = std::string("the attribute ") + name;
        expect(reason, function(attribute));
        expect(reason, function("", std::string("call void %p() ") + attribute));
        expect(on_callee ? reason : "", function("", "call void @g()") + "declare void @g() " + attribute);
    }
    expect("", function(R"(nounwind sspstrong uwtable "no-builtin-memcpy" "use-soft-float"="false")"));
    expect("the attribute swifterror", "define void @f(ptr swifterror %e) { ret void }");
    expect("the attribute inalloca", function("", "call void %p(ptr inalloca(i32) %p)"));
}

TEST(a_remembered_verdict_keeps_to_its_role) {
    expect("|the attribute naked|", function("", "call void @g()") + "define void @g() naked { unreachable }\n" +
                                        "define void @h() { call void @g()\n ret void }");
    expect("the attribute aarch64_in_za|the attribute aarch64_in_za",
           function("", "call void @alias()") + "@alias = alias void (), ptr @g\n" +
               R"(define void @g() "aarch64_in_za" { ret void })");
}

TEST(some_settings_matter_only_with_some_instructions) {
    const char *hardened = R"("aarch64-jump-table-hardening")";
    expect("", function(hardened));
    expect("the attribute aarch64-jump-table-hardening", function(hardened, "switch i32 %n, label %end []\nend:"));

    const char *flushes = R"("denormal-fp-math-f32"="preserve-sign,preserve-sign")";
    const char *multiply = "%y = fmul float %x, 1.0";
    expect("", function(flushes));
    expect("this mode for denormal numbers", function(flushes, multiply));
    expect("", function(flushes, multiply), {AMDGPU, "gfx900"});
    expect("this mode for denormal numbers", function(R"("denormal-fp-math"="dynamic")", multiply), {AMDGPU, "gfx900"});

    Setup unfused;
    unfused.options.AllowFPOpFusion = FPOpFusion::Strict;
    std::string fusable = function("", "%y = call float @llvm.fmuladd.f32(float %x, float %x, float %x)");
    expect("", fusable);
    expect("", function("", multiply), unfused);
    expect("the option -fp-contract=off", fusable, unfused);
}

TEST(conventions_bundles_and_personalities_are_vetted) {
    expect("", function("", "call preserve_mostcc void %p() [\"kcfi\"(i32 1)]"));
    expect("", function("", "call void @llvm.assume(i1 true) [\"align\"(ptr %p, i64 8)]"));
    expect("the operand bundle deopt", function("", "call void %p() [\"deopt\"()]"));
    expect("the calling convention 13", function("", "call anyregcc void %p()"));
    expect("the calling convention 89", "define amdgpu_ps void @f() { ret void }", {AMDGPU, "gfx900"});
    expect("an XRay event", function("", "call void @llvm.xray.customevent(ptr %p, i64 1)"));
    expect("garbage collection", function("gc \"shadow-stack\""));

    auto unwinding = [](const std::string &name) {
        return function("personality ptr @" + name) + "declare i32 @" + name + "(...)";
    };
    expect("", unwinding("rust_eh_personality"));
    expect("", unwinding("__gxx_personality_v0"), {ARM});
    expect("exception handling by funclets", unwinding("__CxxFrameHandler3"));
    expect("exception handling other than DWARF's or EHABI's", unwinding("__gxx_personality_sj0"), {"armv7-apple-ios"});
}

TEST(metadata_and_module_flags_are_vetted) {
    expect("", function("", "load i32, ptr %p, !noundef !{}"));
    expect("the metadata !pcsections", function("", "load i32, ptr %p, !pcsections !{!\"s\"}"));
    expect("the metadata !odd", function("!odd !{}"));
    std::string global = "@g = global [2 x i32] zeroinitializer, !odd !{}\n";
    expect("", global + function(""));
    expect("the metadata !odd", global + function("", "load i32, ptr getelementptr (i8, ptr @g, i64 4)"));

    std::string fence = function("", R"(fence acquire, !mmra !{!"amdgpu-synchronize-as", !"local"})");
    expect("", fence, {AMDGPU, "gfx900"});
    expect("the metadata !mmra", fence);
    expect("the metadata !mmra", function("", R"(fence acquire, !mmra !{!"a", !"b"})"), {AMDGPU, "gfx900"});

    expect("", with_flag(R"(!"PIC Level", i32 2)"));
    expect("", with_flag(R"(!"ptrauth-elf-got", i32 0)"));
    expect("the module flag ptrauth-elf-got", with_flag(R"(!"ptrauth-elf-got", i32 1)"));
    expect("the module flag odd", with_flag(R"(!"odd", !"text")"));
}

TEST(triples_and_features_are_vetted) {
    const struct {
        const char *reason, *triple, *cpu = "", *features = "";
    } cases[] = {
        {"", "aarch64-unknown-linux-android29"},
        {"", "arm64-apple-macosx13"},
        {"", "aarch64-unknown-none-elf"},
        {"", "armv7a-unknown-none-eabi"},
        {"", AMDGPU, "gfx700"},
        {"the architecture aarch64_be", "aarch64_be-unknown-linux-gnu"},
        {"the architecture arm64e", "arm64e-apple-ios"},
        {"the architecture arm64_32", "arm64_32-apple-watchos"},
        {"the architecture armebv7", "armebv7-unknown-linux-gnueabihf"},
        {"the system windows", "aarch64-pc-windows-msvc"},
        {"the system amdpal", "amdgcn-amd-amdpal", "gfx900"},
        {"the environment gnu_ilp32", "aarch64-unknown-linux-gnu_ilp32"},
        {"the environment pauthtest", "aarch64-unknown-linux-pauthtest"},
        {"", "thumbv7em-unknown-none-eabihf"},
        {"", AARCH64, "", "+all,+strict-align,+reserve-x18"},
        {"", AARCH64, "", "+execute-only"},
        {"", ARM, "", "+execute-only"},
        {"", ARM, "", "+no-movt"},
        {"", ARM, "", "+soft-float"},
        {"", AMDGPU, "gfx900", "+xnack,+wavefrontsize64"},
        {"", AMDGPU, "gfx1100", "+cumode,+wavefrontsize32"},
        {"the feature enable-flat-scratch", AMDGPU, "gfx900", "+enable-flat-scratch"},
        {"", AMDGPU, "gfx700", "-flat-for-global"},
        {"", AMDGPU, "gfx1100", "+wavefrontsize64"},
        {"the lack of the feature dl-insts", AMDGPU, "gfx1100", "-dl-insts"},
    };
    for (auto [reason, triple, cpu, features] : cases)
        expect(reason, EMPTY, {triple, cpu, features});
    expect("the feature enable-flat-scratch|",
           function(R"("target-features"="+enable-flat-scratch")") + "define void @g() { ret void }",
           {AMDGPU, "gfx900"});
}

TEST(no_processor_is_refused_for_its_own_features) {
    for (const char *triple : {AARCH64, "amdgcn--"}) {
        std::unique_ptr<TargetMachine> target = make_target({triple});
        for (const SubtargetSubTypeKV &cpu : target->getMCSubtargetInfo()->getAllProcessorDescriptions())
            if (!StringRef(cpu.Key).starts_with("generic"))
                expect("", EMPTY, {triple, cpu.Key});
    }
    for (const char *cpu : {"cortex-a5", "cortex-a7", "cortex-a8", "cortex-a9", "cortex-a15", "cortex-a53",
                            "cortex-a57", "cortex-r52", "exynos-m3", "krait", "neoverse-n1", "swift"})
        expect("", EMPTY, {ARM, cpu});
}

TEST(the_target_machine_is_vetted) {
    Setup large, ropi = {ARM}, rounding;
    large.code_model = CodeModel::Large;
    expect("", EMPTY, large);
    ropi.relocation = Reloc::ROPI;
    expect("the relocation models ROPI and RWPI", EMPTY, ropi);
    rounding.options.HonorSignDependentRoundingFPMathOption = true;
    expect("the option -enable-sign-dependent-rounding-fp-math", EMPTY, rounding);
    Setup global_isel;
    global_isel.options.EnableGlobalISel = true;
    expect("the option -global-isel", EMPTY, global_isel);
}

/* Options are global, so this undoes what it sets. */
void expect_with_option(const std::string &reason, StringRef name, StringRef value) {
    cl::Option *option = cl::getRegisteredOptions().lookup(name);
    assert_non_null(option);
    assert_false(option->addOccurrence(0, name, value));
    std::string found = verdicts(EMPTY);
    option->reset();
    assert_string_equal(found.c_str(), reason.c_str());
}

TEST(options_that_change_selection_are_named) {
    for (const char *name :
         {"combiner-store-merging", "combiner-disabled", "jump-is-expensive", "limit-float-precision",
          "switch-peel-threshold", "min-bit-test-cmps", "max-store-memcpy", "disable-sched-cycles", "use-mbpi",
          "aarch64-enable-logical-imm", "aarch64-use-tbi", "arm-promote-constant", "arm-use-mulops",
          "disable-shifter-op", "amdgpu-vgpr-index-mode", "amdgpu-scalarize-global-loads"})
        expect_with_option(std::string("the option -") + name, name, "1");
    for (const char *name : {"aarch64-min-jump-table-entries", "inline-threshold", "import-cold-multiplier",
                             "generate-arange-section", "mergefunc-use-aliases", "aarch64-enable-global-merge"})
        expect_with_option("", name, "1");
}

} // namespace

int main() {
    InitializeAllTargetInfos();
    InitializeAllTargets();
    InitializeAllTargetMCs();
    const CMUnitTest tests[] = {
        cmocka_unit_test(attributes_are_vetted_on_functions_calls_and_callees),
        cmocka_unit_test(a_remembered_verdict_keeps_to_its_role),
        cmocka_unit_test(some_settings_matter_only_with_some_instructions),
        cmocka_unit_test(conventions_bundles_and_personalities_are_vetted),
        cmocka_unit_test(metadata_and_module_flags_are_vetted),
        cmocka_unit_test(triples_and_features_are_vetted),
        cmocka_unit_test(no_processor_is_refused_for_its_own_features),
        cmocka_unit_test(the_target_machine_is_vetted),
        cmocka_unit_test(options_that_change_selection_are_named),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
