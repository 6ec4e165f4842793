"""From decided records to a package that is rebuilt, verified and renamed into place."""
