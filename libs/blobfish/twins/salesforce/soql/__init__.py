"""SOQL. `parser` reads text into `syntax`, and `plan` compiles that to twinkit's query tree."""
