from adbc_driver_postgresql import dbapi

import runner


class Adbc:
    Error = dbapi.Error

    def __init__(self, **endpoint):
        self.connection = dbapi.connect(runner.postgres_url(**endpoint), autocommit=True)
        self.close = self.connection.close

    def error(self, e):
        return e

    def bind(self, sql, runs=(None,)):
        with self.connection.cursor() as cursor:
            for values in runs:
                cursor.execute(runner.marks(sql, "${}"), values)
                runner.show_arrow(cursor.fetch_arrow_table())

    query = binary = bind

    def reflect(self, table):
        print(self.connection.adbc_get_table_schema(table))
        objects = self.connection.adbc_get_objects(table_name_filter=table).read_all().to_pylist()
        print([catalog for catalog in objects if catalog["catalog_db_schemas"]])


runner.main(Adbc)
