// Preloaded into the program: its clock starts at TEST_NOW, and runs on from there.
const realNow = Date.now;
const shift = Date.parse(process.env.TEST_NOW) - realNow();
Date.now = () => realNow() + shift;
