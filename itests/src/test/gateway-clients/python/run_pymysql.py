import pymysql
from pymysql.constants import CLIENT

import runner


class PyMySql:
    Error = pymysql.Error

    def __init__(self, **endpoint):
        self.endpoint = endpoint
        self.connection = pymysql.connect(
            **endpoint, autocommit=True, client_flag=CLIENT.MULTI_STATEMENTS
        )
        self.close = self.connection.close

    def error(self, e):
        return e.args

    def execute(self, sql, values=None):
        with self.connection.cursor() as cursor:
            cursor.execute(sql, values)
            runner.show_cursor(cursor)
            while cursor.nextset():
                runner.show_cursor(cursor)

    query = script = execute

    def bind(self, sql, runs):
        for values in runs:
            self.execute(runner.marks(sql, "%s"), values)

    def fetch(self, sql):
        with self.connection.cursor(pymysql.cursors.SSCursor) as cursor:
            cursor.execute(sql)
            runner.show_pages(cursor)

    def cancel(self, sql):
        with pymysql.connect(**self.endpoint) as other:
            with runner.cancelling(lambda: other.query(f"kill query {self.connection.thread_id()}")):
                self.execute(sql)


runner.main(PyMySql)
