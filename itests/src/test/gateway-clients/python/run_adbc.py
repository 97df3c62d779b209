from adbc_driver_postgresql import dbapi

import runner


class Adbc:
    Error = dbapi.Error

    def __init__(self, **endpoint):
        self.connection = dbapi.connect(runner.postgres_url(**endpoint), autocommit=True)
        self.close = self.connection.close

    def error(self, e):
        return e

    def query(self, sql):
        with self.connection.cursor() as cursor:
            cursor.execute(sql)
            runner.show_arrow(cursor.fetch_arrow_table())

    binary = query

    def reflect(self, table):
        print(self.connection.adbc_get_table_schema(table))
        objects = self.connection.adbc_get_objects(table_name_filter=table).read_all().to_pylist()
        print([catalog for catalog in objects if catalog["catalog_db_schemas"]])


runner.main(Adbc)
