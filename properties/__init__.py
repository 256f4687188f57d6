"""The claims of "Linear Systems can be Hard to Learn", a file per result."""
