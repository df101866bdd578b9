"""The public REST API: authentication, tenant selection and the shape of requests. No database, no business rule."""
