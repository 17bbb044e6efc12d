cmocka = dependency('cmocka')

# Each name is a cmocka suite in unit/.
suites = [
  'cost_model',
  'bench',
  'egraph',
  'eval',
  'extract',
  'facts',
  'flat',
  'generic_rules',
  'import',
  'import_flow',
  'rewrite',
  'prove',
  'rule_reader',
  'support',
  'templates',
  'verify',
]
foreach suite : suites
  program = executable('test_' + suite, 'unit' / suite + '.c', dependencies: [bench_dep, cmocka])
  test(suite, program, suite: 'unit', workdir: meson.project_source_root(), timeout: 120)
endforeach

vetting = executable('test_vetting', 'unit/vetting.cpp', dependencies: [core_dep, cmocka], cpp_args: [bridge_args, '-O0'])
test('vetting', vetting, suite: 'unit')

test('saturate', find_program('python3'), args: [files('saturate.py'), saturate], suite: 'bench')

test('fire', eqsel, args: ['prove', '--fire'], suite: 'command', timeout: 900)

# Each script tests the built eqsel as users run it. Those called run_… use every core.
scripts = [
  'run_bench',
  'run_files',
  'run_programs',
  'run_random',
  'run_signatures',
  'test_amdgpu',
  'test_cc',
  'test_check',
  'test_commands',
  'test_debug',
  'test_discover',
  'test_explain',
  'test_greedy',
  'test_install',
  'test_layers',
  'test_opt',
  'test_plugin',
  'test_prove',
  'test_sections',
  'test_tune',
]
# These load the plugin or the library into another program.
hosted = ['run_programs', 'test_cc', 'test_debug', 'test_install', 'test_plugin', 'test_sections']
foreach script : scripts
  test(script.split('_')[1], find_program(script + '.py'), suite: script in hosted ? 'hosted' : 'command',
    depends: [eqsel, plugin], is_parallel: not script.startswith('run_'), env: {'EQSEL': eqsel.full_path()}, timeout: 900)
endforeach

# Each name is a libFuzzer target in fuzz/.
foreach target : get_option('fuzz') ? ['costs', 'rules'] : []
  executable('fuzz_' + target, 'fuzz' / target + '.c', dependencies: core_dep, link_args: '-fsanitize=fuzzer')
endforeach
