select id, name, phone, city, status, code, age, balance, score, weight, ratio, vip, born, created, seen, wakes, uid, attrs, photo from crm.customers
select * from crm.customers c join sales.orders o on o.customer_id = c.id
select * from crm.customers c join sales.orders o using (id)
select * from sales.orders a natural join sales.orders b
select id, c.city, o.city from crm.customers c full join sales.orders o using (id)
select count(*), count(phone), count(distinct city), min(name), max(name), sum(age), avg(age), sum(balance), avg(balance), sum(score), avg(score) from crm.customers
select sum(id * 76000000000000000), avg(id), min(born), max(created), max(seen), min(wakes), sum(weight), avg(weight) from crm.customers
select stddev(amount), variance(amount), stddev_pop(quantity), var_pop(quantity), stddev_samp(id), var_samp(amount) from sales.orders
select count(*), sum(amount), max(state) from sales.orders where id < 0
select bool_and(vip), bool_or(vip), every(age > -9) from crm.customers
select city, string_agg(name, ', ' order by id desc) from crm.customers group by city
select state, count(*) filter (where amount > 50), sum(distinct quantity), avg(distinct amount) from sales.orders group by state
select c.city, o.state, count(*), sum(o.amount), grouping(c.city, o.state) from crm.customers c join sales.orders o on o.customer_id = c.id group by rollup (c.city, o.state)
select city, status, count(*) from crm.customers group by cube (city, status) having count(*) > 2
select city, status, count(*) from crm.customers group by grouping sets ((city), (status), (), (city))
select count(*) from crm.customers where id < 0 group by rollup (city)
select * from (select city, count(*) as n from crm.customers group by rollup (city)) t where city is null
select upper(city) as city, count(*) from crm.customers group by city
select upper(city) as place, count(*) as count from crm.customers group by place order by 2 desc, 1
select upper(city), count(*) from crm.customers group by 1 order by count(*), upper(city)
select 1 as one, count(*) from sales.orders group by 1
select state from sales.orders group by state having sum(amount) > 3200 and state <> 'new'
select 'x' from sales.orders having count(*) > 1
select distinct city, vip from crm.customers order by city desc, vip nulls first
select name from crm.customers order by name limit 30 offset 80
select id from crm.customers order by age desc, id limit 12
select id from crm.customers order by age nulls first, id desc fetch first 12 rows only
select id, created from crm.customers where city <> 'Oslo' order by created, id limit 7 offset 3
select id from sales.orders order by id limit 0
select id as city, city as id from sales.orders order by city desc limit 5
select * from (select id, amount from sales.orders order by amount desc, id limit 10) t where id > 100
select count(*) from (select * from sales.orders limit 17) dbvrcnt
select id from crm.customers where phone like '138****00%' or phone like '13877%'
select id from crm.customers where phone = '13877770001' or phone = '138****0002'
select id from crm.customers where name like '%\%\_%' or name like '_ x%' or name ilike 'ÉM%' or name like 'O!''%' escape '!'
select id from crm.customers where city = '北京' or city in ('paris', 'Oslo') or name = 'O''Neil5'
select id from crm.customers where city > 'Paris' and not (city >= 'paris' or age is null)
select id from crm.customers where age not in (2, 9, null) or age in (16, 23.0, 30.5)
select id from crm.customers where (city, vip) in (('Paris', true), ('lyon', false))
select id, code = 'ab', code = 'ab  ', code || '|', length(code), code like 'ab', cast(code as varchar) from crm.customers where code in ('a', 'ab ')
select id from crm.customers where balance between 10 and 99.995 or id = 1.0 or id = 2.5 or id = '7'
select id from crm.customers where born < '1965-01-01' and created >= date '2024-06-01' or created = timestamp '2024-01-07 17:40:00.654321'
select id from crm.customers where seen > '2024-04-02 10:00:00+02' and seen < timestamp '2024-04-05 00:00:00' and created < now()
select id from crm.customers where uid = 'c4ca4238-a0b9-2382-0dcc-509a6f75849b' or wakes > '09:00'
select id from crm.customers where ratio = 0.1 or ratio > 0.5 or weight = 0.25
select id from crm.customers where vip and age is not null or not vip and city is null
select id, vip is true, vip is not false, vip is unknown, age is distinct from 2, city is not distinct from null from crm.customers
select id, case when age > 30 then 'old' when age > 0 then 'younger' end, case status when 'trial' then 1 when 'active' then 2.5 else score end from crm.customers
select id, case when age = 0 then null else 100 / age end, coalesce(city, status, 'none'), nullif(city, ''), greatest(age, 10, balance), least(name, city) from crm.customers
select id, cast(balance as numeric(20, 1)), cast(score as numeric(10, 3)), cast(score as int), cast(weight as int), cast(score as numeric), cast(name as varchar(3)), cast(age as char(5)), score::float8, id::text from crm.customers
select id, cast(created as date), cast(created as time), cast(created as varchar), cast(created as timestamp(3)), cast(born as timestamp), cast(seen as date), cast(weight as varchar), cast(vip as int), cast(attrs as varchar) from crm.customers
select id, score * score, score / 7, balance / 3, balance % 7, id / 7, id % 7, -age, abs(balance), round(score, 20), round(balance), floor(balance), ceil(balance), trunc(score, 2), round(balance, -1), sign(balance), mod(id, 4) from crm.customers
select 1 / 3.0, 0.1 + 0.2, 1e3, 7 / 2, -7 / 2, 123456789012345678901234567890.123456789 * 10, 2147483648, 'a' || 1, null, true, 1 + 2::numeric * 3, -2::numeric
select id, upper(name), lower(name), length(name), substring(name from 2 for 3), substring(name, 0, 3), substr(name, 3), left(name, 2), right(name, -1), position('l' in name), replace(name, 'l', 'LL'), trim(city), trim(leading 'O' from city), lpad(name, 9, '*-'), rpad(name, 3), reverse(name), md5(name), split_part(name, 'e', 1), concat(name, city, age), concat_ws('-', city, status) from crm.customers
select id, extract(year from born), extract(dow from born), extract(week from born), extract(quarter from created), extract(second from created), extract(epoch from seen), date_part('month', created), date_trunc('month', created), date_trunc('week', created), date_trunc('day', seen), to_char(created, 'YYYY-MM-DD HH24:MI') from crm.customers
select id, born + 30, born - date '1960-01-01', born + interval '1' month, created - interval '36' hour, created + interval '1' year, created - timestamp '2024-03-01 12:00:00', seen + interval '1' day from crm.customers
select id from sales.orders where placed >= date '2024-06-01' - interval '3 months' and placed < current_date + interval '1 day 2 hours'
select date_trunc('month', placed) as month, sum(amount) as total from sales.orders group by date_trunc('month', placed) order by month
select year, month, value, "user" from sales.rates where year = 2024 order by month
select o.id, r.value * o.amount from sales.orders o join sales.rates r on r.year = extract(year from o.placed) and r.month = extract(month from o.placed)
select c.id, o.id from crm.customers c left join sales.orders o on o.customer_id = c.id and o.state = 'paid' and c.vip
select c.id, o.id from crm.customers c right join sales.orders o on o.customer_id = c.id and o.state = 'paid' where c.id is null
select c.id, o.id from crm.customers c full join sales.orders o on o.customer_id = c.id and c.age > 20 where o.id is null or o.quantity = 1
select c.id, o.id from crm.customers c join sales.orders o on o.city = c.city and o.amount > c.age * 2.0
select c.id, o.id from crm.customers c join sales.orders o on o.city = c.code where o.id < 30
select c.id, o.id from crm.customers c join sales.orders o on o.id = c.score
select c.id, o.id from crm.customers c join sales.orders o on o.id < c.id - 110
select c.id, p.phone, o.id from sales.orders o, crm.customers p, crm.customers c where c.parent_id = p.id and o.customer_id = c.id and p.city = 'Paris'
select c.id, t.k from crm.customers c left join (select customer_id, 1 as k from sales.orders) t on t.customer_id = c.id + 100 where coalesce(t.k, 0) = 0
select c.id, t.total from crm.customers c join (select customer_id, sum(amount) as total from sales.orders group by customer_id) t on t.customer_id = c.id where c.id < 9
select count(*) from crm.customers cross join sales.rates
select id from crm.customers where id in (select customer_id from sales.orders where amount > 100)
select id from crm.customers where id not in (select customer_id from sales.orders)
select id, id not in (select customer_id from sales.orders where id < 40), (id, city) in (select customer_id, city from sales.orders) from crm.customers
select id from crm.customers c where exists (select 1 from sales.orders o where o.customer_id = c.id and o.amount > c.age)
select id from crm.customers c where not exists (select * from sales.orders o where o.customer_id = c.id and o.state = 'new')
select id, (select count(*) from sales.orders o where o.customer_id = c.id), (select max(amount) from sales.orders o where o.customer_id = c.parent_id) from crm.customers c
select id, (select o.id from sales.orders o where o.customer_id = c.id order by placed desc limit 1) from crm.customers c where c.vip
select id from sales.orders o where amount > (select avg(amount) from sales.orders i where i.state = o.state)
select id from sales.orders where amount > (select avg(amount) from sales.orders)
select id, age > all (select quantity from sales.orders where quantity is not null), age < any (select quantity from sales.orders), age = any (select id from sales.orders), age <> all (select id from sales.orders) from crm.customers
select c.id from crm.customers c where exists (select 1 from sales.orders o where o.customer_id = c.id and exists (select 1 from sales.rates r where r.month = o.quantity and r.value < c.age))
select c.id, o.id from crm.customers c join sales.orders o on o.customer_id = c.id where o.amount = (select max(amount) from sales.orders m where m.customer_id = c.id and m.state = o.state)
select c.id, o.id, (select count(*) from sales.rates r where r.month = o.quantity and r.value < c.age) from crm.customers c join sales.orders o on o.customer_id = c.id
select state, count(*) from sales.orders o group by state having count(*) > (select count(*) from crm.customers c where c.vip)
select city, (select count(*) from sales.orders o where o.city = c.city) from crm.customers c group by city
select city, count(*) from crm.customers c group by city having count(*) < (select count(*) from sales.orders o where o.city = c.city)
select sum((select count(*) from sales.orders o where o.customer_id = c.id)) from crm.customers c
select id from crm.customers c order by (select sum(amount) from sales.orders o where o.customer_id = c.id), id
select c.id, o.id from crm.customers c left join sales.orders o on o.customer_id = c.id and o.quantity in (select month from sales.rates where month < 3)
select c.id, t.id from crm.customers c, lateral (select id from sales.orders o where o.customer_id = c.id order by amount, id limit 2) t
select c.id, t.n from crm.customers c left join lateral (select o.id as n from sales.orders o where o.customer_id = c.id and o.amount > 90) t on true
with big as (select customer_id, sum(amount) as total from sales.orders group by 1), top (who, total) as (select * from big where total > 150) select c.phone, top.total, b.total from top join crm.customers c on c.id = top.who join big b on b.customer_id = c.parent_id
with customers as (select 1 as id) select * from customers
select city from crm.customers union select city from sales.orders order by 1
select id, score from crm.customers union all select id, amount from sales.orders union all select 1, 0.000000000000000000000001
select 'a' as v union all select 'longer' union all select null
select city from crm.customers intersect select city from sales.orders
select city from crm.customers intersect all select city from sales.orders
select city from crm.customers except select city from sales.orders
select city from sales.orders except all select city from crm.customers
select * from (select born as d from crm.customers union select placed from sales.orders) t where d > '1975-01-01 10:00'
select * from (values (1, 'a', 1.5), (2, 'bcd', 2.125), (3, null, 4)) as t (n, s, d)
select * from (values (1), (null), (3000000000)) as t (n)
select id, row_number() over (order by id desc), rank() over (partition by state order by quantity), dense_rank() over (order by quantity desc), ntile(7) over (order by id), percent_rank() over (order by amount), cume_dist() over (order by amount) from sales.orders
select id, sum(amount) over (), avg(quantity) over (partition by state), sum(amount) over (order by quantity), count(amount) over (order by id rows between 2 preceding and 1 following), max(amount) over (partition by city order by id rows between 1 following and unbounded following) from sales.orders
select id, lag(amount) over w, lead(amount, 2, 0) over w, first_value(amount) over w, last_value(amount) over w, nth_value(amount, 3) over w from sales.orders window w as (partition by state order by id)
select state, sum(amount), sum(amount) / sum(sum(amount)) over (), rank() over (order by count(*) desc, state nulls first) from sales.orders group by state
select * from (select id, customer_id, row_number() over (partition by customer_id order by placed desc) as n from sales.orders) t where n = 1 and id > 200
select "crm"."customers"."id" as "pk?", "crm"."customers"."phone" as "table" from "crm"."customers" where "crm"."customers"."id" != 3 limit 1048575;
select {fn ucase(name)}, {d '2024-01-02'}, {ts '2024-01-02 03:04:05.678901'} from crm.customers
select x.id, y.id from (select id from sales.orders) x full join (select id from crm.customers) y using (id)
select id, count(*) from sales.orders a left join crm.customers b using (id) join sales.orders c using (id) group by id
select * from sales.orders a right join crm.customers b using (id, city)
select * from sales.orders a full join crm.customers b using (city) where a.id < 3 or a.id is null
select id from sales.orders a right join (select id + 250 as id from sales.orders) b using (id) where id > 299 order by id
select id from sales.orders a join (select amount as id from sales.orders) b using (id)
select id from sales.orders a full join (select amount as id from sales.orders) b using (id)
select r.month, o.id from sales.rates r, sales.orders o join crm.customers c using (id) where r.month = 1
select a.id, b.id, c.id from sales.orders a left join (sales.orders b join crm.customers c on c.id = b.id) on a.id = b.id + 5
select t.a from (select id, city from sales.orders) as t (a, b) where t.b = 'Oslo'
select o.id, (select count(*) from sales.orders o where o.id < 5) from sales.orders o
select id, (select max(id) from crm.customers where id < quantity) from sales.orders
select a.id, b.id, (select count(*) from sales.rates r where r.month < b.quantity and r.month > a.quantity) from sales.orders a left join sales.orders b on b.id = a.id + 2
select b.id, (select count(*) from sales.rates r where r.month < b.id) from sales.orders a join sales.orders b on b.id = a.id + 2 group by b.id
select id, (select max(month) from sales.rates r where r.month < t.id) from (select id + 1 as id from sales.orders) t where exists (select 1 from sales.rates r where r.month = t.id)
with w as (select id, (select count(*) from sales.rates r where r.month < o.id) n from sales.orders o) select a.id, b.n from w a join w b on a.id = b.n
select id from sales.orders o where quantity in (select quantity from sales.orders i where i.id = o.id + 6 and i.id in (select id from crm.customers c where c.id > o.quantity * 10))
select id, sum((select count(*) from sales.rates r where r.month < o.quantity)) over (order by id) from sales.orders o
select sum(quantity), sum(quantity) + (select count(*) from sales.rates) from sales.orders
select state, sum(quantity) in (select month * 10 from sales.rates) from sales.orders group by state
select id in (select month from sales.rates) as k, count(*) from sales.orders group by 1
select case when id in (select month from sales.rates) then 'a' else 'b' end k, count(*) from sales.orders group by case when id in (select month from sales.rates) then 'a' else 'b' end
select id + 1.0, id + 1.00 from sales.orders group by id + 1.0, id + 1.00
select 'a' || state, 'A' || state from sales.orders group by 'a' || state, 'A' || state
select sum(case when state = 'paid' then 1 else 0 end), sum(case when state = 'Paid' then 2 else 0 end), sum(case when state = 'Paid' then 1 else 0 end), count(*) filter (where city = 'Oslo'), count(*) filter (where city = 'Oslo ') from sales.orders
select city = 'Oslo', city = 'Oslo ', count(*) from sales.orders group by 1, 2
select sum(id), avg(id), min(id), max(id), sum(distinct id % 3), sum(id % 3) from sales.orders
select string_agg(state, ',' order by id), string_agg(state, ',' order by id desc), string_agg(distinct state, ',' order by state) from sales.orders
select sum(id) over (order by id rows between 3 following and 1 following) from sales.orders
select id, first_value(id) over (order by id rows between 3 preceding and 2 preceding), last_value(id) over (order by quantity, id range between unbounded preceding and unbounded following) from sales.orders
select id from sales.orders order by row_number() over (order by id desc) limit 3
select id, quantity from sales.orders order by 2 desc nulls last, 1 limit 5
select id from sales.orders order by quantity + 1 desc, id limit 5
select state from sales.orders group by state order by max(id) desc
select distinct quantity + 1 from sales.orders order by quantity + 1 desc
select id from sales.orders union all select id from crm.customers order by id desc limit 3 offset 1
select id from sales.orders where id < 5 union all (select id from sales.orders order by id desc limit 1)
select * from (select id from sales.orders order by id desc limit 10) t order by id limit 3
select * from (select id from sales.orders order by id desc limit 10 offset 2) t order by id desc limit 30 offset 3
select * from (select * from (select id from sales.orders order by id limit 10) a offset 8) b limit 5
select count(*) from sales.orders limit 0
select count(*) from (select distinct 1 from sales.orders where id < 0) t
select 1 from sales.orders where id < 0 group by ()
select max(1), count(*) from sales.orders where false
select 5 as k, count(*) from sales.orders where false group by 1
select id from sales.orders where not (quantity > 2 and city = 'Oslo') and id < 30
select id from sales.orders where (quantity = 1 and city = 'Oslo') or (quantity = 1 and id < 30) or false
select id from sales.orders where quantity = quantity
select id from sales.orders where case when quantity = 0 then false else 10 / quantity > 3 end
select id from sales.orders where quantity <> 0 and 10 / quantity > 3
select code, count(*) from crm.customers group by code order by code
select id from crm.customers where code = name or code > 'ab'
select photo, count(*), length(photo) from crm.customers group by photo order by photo
select uid, count(*) from crm.customers group by uid order by uid
select coalesce(attrs, attrs), attrs is null, count(attrs) over () from crm.customers
select nullif(id, 2.5), nullif(age, id) / 2, coalesce(age, 0.5), greatest(born, created) from crm.customers
select '1' + 1, '1.5' * 2.0, 2 * '3', '5' > 10, '5' > '10'
select id from sales.orders a join crm.customers b using (id) where id between 3 and 7 and age > 0 and exists (select 1 from sales.rates where month = quantity)
select * from sales.orders a join crm.customers b using (id) left join sales.orders c using (id) where id < 9
select * from (select id, amount from sales.orders) a natural left join (select id, name from crm.customers) b natural join (select id, state from sales.orders) c
select c.city, c.status, (select count(*) from sales.orders o where o.city = c.city) from crm.customers c group by c.status, c.city
select c.city, c.status, (select count(*) from sales.orders o where o.city = c.city), (select count(*) from sales.orders o where o.state > c.status) from crm.customers c group by c.status, c.city
select t.a, t.b, (select t.a), (select t.b) from (select id as a, id + 1 as b from sales.orders) t group by t.b, t.a having (select t.a) < 5
select id, sum(id) over (w order by id), sum(id) over w from sales.orders window w as (partition by state)
select id, sum(id) over w, count(*) over v from sales.orders window w as (order by id rows 1 preceding), v as (partition by state order by id rows between current row and 2 following)
select max(id), count(id) from sales.orders a right join (select id + 250 as id from sales.orders) b using (id)
