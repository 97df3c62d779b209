-- Invented data. Text sorts by code point here, as it does across sources.
create collation points (provider = libc, locale = 'C.UTF-8');
create schema crm;
create schema sales;
create table crm.customers (
  id bigint primary key, name varchar(40) collate points not null, phone varchar(11) collate points,
  city text collate points, status varchar(10) collate points, code char(4) collate points,
  age int, balance numeric(18, 2), score numeric, weight float8, ratio real, vip boolean,
  born date, created timestamp, seen timestamptz, wakes time, uid uuid, attrs jsonb, photo bytea,
  parent_id int);
insert into crm.customers
select i,
  (array['alice', 'Bob', 'Émile', '张伟', 'zoe ', 'O''Neil', '😀 x', 'ｚ%_'])[1 + i % 8] || i % 23,
  case when i % 37 = 0 then '12' when i % 13 <> 0 then '1387777' || lpad(i::text, 4, '0') end,
  (array['Paris', 'lyon', '北京', 'Zürich', null, 'Oslo', '', 'paris', 'Oslo '])[1 + i % 9],
  case when i % 10 = 0 then 'deleted' when i % 11 = 0 then null when i % 3 = 0 then 'trial'
    else 'active' end,
  (array['a', 'ab', null, 'abcd', 'Oslo'])[1 + i % 5],
  case when i = 2 then 2147483647 when i % 14 <> 0 then i * 7 % 60 - 5 end,
  case when i = 1 then 1234567890123456.78 when i % 17 <> 0 then (i * 3709 % 100000 - 9000) / 100.0 end,
  case when i % 4 = 0 then i when i % 19 <> 0 then round(i * 1.2345678901234567890123451, 25) end,
  nullif(i % 29, 0) * 0.25, nullif(i % 7, 0) * 0.1, nullif(i % 3, 0) = 1,
  date '1960-01-31' + nullif(i % 41, 0) * 173,
  timestamp '2024-01-01 00:00:00.654321' + nullif(i % 97, 0) * interval '9700 minutes',
  timestamptz '2024-03-30 00:00:00.123456+00' + nullif(i % 89, 0) * interval '15700 seconds',
  time '06:00:00.000123' + i % 12 * interval '17 minutes',
  md5((i % 50)::text)::uuid, jsonb_build_object('tier', i % 3), decode(md5((i % 5)::text), 'hex'),
  nullif(i / 2, 0)
from generate_series(1, 120) i;
create table sales.orders (
  id int primary key, customer_id bigint, amount numeric(12, 2), quantity smallint,
  state varchar(10) collate points, placed timestamp, city varchar(20) collate points);
insert into sales.orders
select i, nullif(i * 31 % 131, 0), nullif(i % 97, 0) * 1.13, nullif(i % 6, 5),
  (array['new', 'paid', 'sent', null, 'Paid'])[1 + i % 5],
  timestamp '2024-01-01' + i * interval '31 hours',
  (array['Paris', '北京', null, 'Oslo', 'Rome', 'Oslo '])[1 + i % 6]
from generate_series(1, 300) i;
create table sales.rates (year int, month int, value numeric, "user" text collate points);
insert into sales.rates
select 2023 + i / 12, 1 + i % 12, 1 + i / 7.0, 'u' || i % 3 from generate_series(0, 23) i;
