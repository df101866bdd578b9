from l10n_admin.main import main

main()
