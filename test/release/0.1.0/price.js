const page = new Page();
await page.goto("http://203.0.113.7/books/owls");
console.log(JSON.stringify(page.extract({ price: "#price" })));
