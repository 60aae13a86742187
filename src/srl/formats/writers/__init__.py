"""The functions behind the output formats of `srl.formats.outputs`."""
