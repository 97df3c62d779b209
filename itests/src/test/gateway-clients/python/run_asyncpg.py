import asyncio
import functools
import io

import asyncpg

import runner

loop = asyncio.new_event_loop()


def wait(work):
    """The limit fails a step that waits for a statement which a cancel should have ended."""
    return loop.run_until_complete(asyncio.wait_for(work, 100))


def blocking(method):
    return functools.wraps(method)(lambda *arguments: wait(method(*arguments)))


class Asyncpg:
    Error = (asyncpg.PostgresError, asyncio.TimeoutError)

    def __init__(self, **endpoint):
        self.connection = wait(asyncpg.connect(**endpoint))

    def close(self):
        wait(self.connection.close())

    def error(self, e):
        return f"{getattr(e, 'sqlstate', 'timeout')} {e}"

    @blocking
    async def bind(self, sql, runs=((),)):
        statement = await self.connection.prepare(runner.marks(sql, "${}"))
        for values in runs:
            runner.show(await statement.fetch(*values))
            print(statement.get_statusmsg())
        print([parameter.name for parameter in statement.get_parameters()])
        print([(column.name, column.type.name) for column in statement.get_attributes()])

    query = execute = binary = bind

    def batch(self, sql, runs):
        print(wait(self.connection.executemany(runner.marks(sql, "${}"), runs)))

    def script(self, sql):
        print(wait(self.connection.execute(sql)))

    @blocking
    async def fetch(self, sql):
        async with self.connection.transaction():
            cursor = await self.connection.cursor(sql)
            # This is a MOVE on a portal of the protocol.
            print("skipped", await cursor.forward(2))
            while rows := await cursor.fetch(runner.FETCH_SIZE):
                runner.show(rows)

    def copy(self, sql):
        # The public methods build a statement, and hand it to this one.
        with io.BytesIO() as file:
            print(wait(self.connection._copy_out(sql, file, None)), file.getvalue())

    def cancel(self, sql):
        wait(self.connection.fetch(sql, timeout=0.5))

    def reset(self):
        wait(self.connection.reset())


runner.main(Asyncpg)
