-- Every row is updated, so the rows stay in the order in which pg_dump finds them at the source.
alter table customers drop column notes;
delete from customers where status = 'deleted';
update customers set phone = overlay(phone placing '****' from 4),
  balance = floor(balance / 100) * 100, born = date_trunc('year', born);
update samples set secret = repeat('*', length(secret));
