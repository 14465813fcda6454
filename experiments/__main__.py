from experiments.framework.command import main

main()
