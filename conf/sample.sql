-- The database that the command line uses when it is given no URL. The people are made up.
create table customers (
  id      int primary key,
  name    varchar(40),
  phone   varchar(20),
  email   varchar(60),
  city    varchar(20)
);

insert into customers values
  (1, '张伟',       '13812345678', 'zhang.wei@example.com', '北京'),
  (2, 'Alice Wong', '13987654321', 'alice@example.org',     'Singapore'),
  (3, 'Test User',  '13700000000', 'qa@internal.test',      'Nowhere'), -- filtered
  (4, '李娜',       '12',          'li.na@example.com',     '上海'),    -- dirty: too short to mask
  (5, 'Bob Smith',  null,          'bob@example.net',       'London');

create table orders (
  id          int primary key,
  customer_id int references customers,
  amount      decimal(10, 2)
);

insert into orders values (1, 1, 120.50), (2, 1, 35.00), (3, 2, 99.99), (4, 3, 1.00);
