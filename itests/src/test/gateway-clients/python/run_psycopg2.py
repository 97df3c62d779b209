import io

import psycopg2

import runner


class Psycopg2:
    Error = psycopg2.Error

    def __init__(self, **endpoint):
        self.connection = psycopg2.connect(**endpoint)
        self.connection.autocommit = True
        self.close = self.connection.close

    def error(self, e):
        return f"{e.pgcode} {e}"

    def execute(self, sql, values=None):
        with self.connection.cursor() as cursor:
            cursor.execute(sql, values)
            runner.show_cursor(cursor)

    query = script = execute

    def bind(self, sql, runs):
        for values in runs:
            self.execute(runner.marks(sql, "%s"), values)

    def fetch(self, sql):
        with self.connection, self.connection.cursor("pages", withhold=True) as cursor:
            cursor.execute(sql)
            runner.show_pages(cursor)

    def copy(self, sql):
        with self.connection.cursor() as cursor, io.BytesIO() as file:
            cursor.copy_expert(sql, file)
            print(file.getvalue(), cursor.rowcount)

    def cancel(self, sql):
        with runner.cancelling(self.connection.cancel):
            self.execute(sql)

    def reset(self):
        self.connection.reset()
        self.connection.autocommit = True


runner.main(Psycopg2)
