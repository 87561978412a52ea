GOTO http://203.0.113.7/login
TYPE '#user' 'ada'
TYPE '#password' '$LP_PASSWORD'
CLICK '#log-in'
EXTRACT '{"points":"#points"}'
