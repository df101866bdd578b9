from l10n_cli.main import main

main()
