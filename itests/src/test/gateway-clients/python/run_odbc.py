import pyodbc

import runner

pyodbc.pooling = False


class Odbc:
    Error = pyodbc.Error

    def __init__(self, host, port, database, user, password):
        self.address = (
            f"Driver={{PostgreSQL Unicode}};Server={host};Port={port};Database={database};"
            f"Uid={user};Pwd={password}"
        )
        self.connection = pyodbc.connect(self.address, autocommit=True)
        self.close = self.connection.close

    def error(self, e):
        return " ".join(e.args)

    def bind(self, sql, runs=((),)):
        cursor = self.connection.cursor()
        for values in runs:
            runner.show_cursor(cursor.execute(sql, *values))
            while cursor.nextset():
                runner.show_cursor(cursor)

    query = execute = script = bind

    def fetch(self, sql):
        # In this mode the driver sends BEGIN or SAVEPOINT, DECLARE and FETCH in one text.
        connection = pyodbc.connect(f"{self.address};UseDeclareFetch=1;Fetch={runner.FETCH_SIZE}")
        for _ in range(2):
            runner.show_pages(connection.execute(sql))
        connection.close()

    def cancel(self, sql):
        cursor = self.connection.cursor()
        with runner.cancelling(cursor.cancel):
            cursor.execute(sql)

    def reflect(self, table):
        cursor = self.connection.cursor()
        runner.show(cursor.tables(table))
        # The columns after those of ODBC hold OIDs, which differ between any two databases.
        runner.show(row[:18] for row in cursor.columns(table))
        runner.show(cursor.primaryKeys(table))
        runner.show(cursor.statistics(table))
        runner.show(cursor.foreignKeys(table))


runner.main(Odbc)
