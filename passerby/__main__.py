from passerby.cli import main

main()
