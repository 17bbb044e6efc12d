"""What the test scripts share. docs/testing.md describes the formats."""
