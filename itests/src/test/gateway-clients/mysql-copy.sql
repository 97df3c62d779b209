alter table customers drop column notes;
delete from customers where status = 'deleted';
update customers set phone = insert(phone, 4, 4, '****'), balance = floor(balance / 100) * 100,
  born = makedate(year(born), 1);
update samples set secret = repeat('*', char_length(secret))
