"""An emulator of AMDGPU assembly, for comparing two compilations of a module."""
