"""What users take away: tables, a report and a script."""
