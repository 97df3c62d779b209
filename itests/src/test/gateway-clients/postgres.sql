-- Masked text is a varchar without a length, which is the type that a script gives it.
create table customers (
  id int primary key, name text not null, phone varchar, city varchar(20), status varchar(10),
  balance numeric(12,2), born date, notes text default 'HIDDEN');
comment on table customers is 'People who buy';
create index customers_by_city on customers (city);
insert into customers
select n, case when n % 10 = 0 then 'HIDDEN' else 'Name ' || n end,
  case when n % 13 <> 0 then '13' || n % 3 || '7777' || lpad((n % 20)::text, 4, '0') end,
  (array['Oslo', '北京', 'O''Fallon', e'tab\there', 'a,"b"\c', '', null])[1 + n % 7],
  case when n % 10 = 0 then 'deleted' else 'active' end,
  case when n % 17 <> 0 then n * 37.25 end, date '1980-03-04' + n * 100
from generate_series(1, 60) n;

create table orders (id int primary key, customer_id int, amount numeric(8,2));
insert into orders select n, 1 + n * 7 % 60, n % 9 * 1.5 from generate_series(1, 90) n;

create view contacts as select id, name, phone from customers where city is not null;

create table samples (
  id int primary key, secret varchar, small smallint, big bigint, exact numeric, single real,
  wide double precision, flag boolean, day date, clock time, stamp timestamp, instant timestamptz,
  span interval, bytes bytea, token uuid, doc jsonb, tags text[], counts int[], address inet);
insert into samples values
  (1, 'raw 7777', -32768, 9007199254740993, 12345678901234567890.000120, 1.5, 0.1, true,
   '2024-02-29', '23:59:59.123456', '1999-12-31 23:59:59.5', '2024-06-01 12:00:00+02',
   '3 days 04:05:06', '\x00ff5c0a', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '{"a": [1, "é"]}',
   '{a,"b c",NULL}', '{{1,2},{3,4}}', '192.168.0.1/24'),
  (2, '', 0, -1, -0.05, -2.25, 1e100, false, '1900-01-01', '00:00', '2000-01-01', '1970-01-01 00:00Z',
   '-1 second', '', '00000000-0000-0000-0000-000000000000', '[]', '{}', '{}', '::1');
insert into samples (id) values (3);
