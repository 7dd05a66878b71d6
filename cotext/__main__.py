from cotext.commands.cli import main

main(prog_name="cotext")
