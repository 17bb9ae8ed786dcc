"""All the SQL. Functions take an open database and return records, never rows."""
