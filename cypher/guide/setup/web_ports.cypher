// Where a server of the user's own serves Browser.
SHOW SETTINGS YIELD name, value WHERE name STARTS WITH 'server.http' RETURN name, value
