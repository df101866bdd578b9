"""Jobs that draft a whole project, and outlive the process that began them."""
