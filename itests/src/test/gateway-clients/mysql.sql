-- Masked text is LONGTEXT, which is the type that a script gives it.
create table customers (
  id int primary key, name varchar(20) not null, phone longtext, city varchar(20),
  status varchar(10), balance decimal(12,2), born date, notes text,
  key customers_by_city (city))
comment 'People who buy';
insert into customers
with recursive numbers (n) as (select 1 union all select n + 1 from numbers where n < 60)
select n, if(n % 10 = 0, 'HIDDEN', concat('Name ', n)),
  if(n % 13 = 0, null, concat('13', n % 3, '7777', lpad(n % 20, 4, '0'))),
  elt(1 + n % 7, 'Oslo', '北京', 'O''Fallon', 'tab\there', 'a,"b"\\c', ''),
  if(n % 10 = 0, 'deleted', 'active'),
  if(n % 17 = 0, null, n * 37.25), date '1980-03-04' + interval n * 100 day, 'HIDDEN'
from numbers;

create table orders (id int primary key, customer_id int, amount decimal(8,2));
insert into orders
with recursive numbers (n) as (select 1 union all select n + 1 from numbers where n < 90)
select n, 1 + n * 7 % 60, n % 9 * 1.5 from numbers;

create view contacts as select id, name, phone from customers where city is not null;

create table samples (
  id int primary key, secret longtext, big bigint unsigned, filled int(5) zerofill,
  exact decimal(30,6), single float, wide double, fixed_point double(7,3), flag bit(1), bits bit(12),
  day date, clock time, stamp datetime(3), instant timestamp(6) null, season year,
  latin longtext character set latin1, bytes varbinary(9), choice enum('a', 'é'), tiny tinyint);
insert into samples values
  (1, 'raw 7777', 18446744073709551615, 42, 12345678901234567890.000120, 1.5, 0.1, 2.5, 1,
   b'101000000001', '2024-02-29', '23:59:59', '1999-12-31 23:59:59.012',
   '2024-06-01 12:00:00.000005', 2024, 'é€', x'00ff5c0a', 'é', -128),
  (2, '', 0, 0, -0.05, -2.25e20, 1e100, 0, 0, 0, '1900-01-01', '00:00', '2000-01-01', '1980-01-01',
   1901, '', '', 'a', 127);
insert into samples (id) values (3);
