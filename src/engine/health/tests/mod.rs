mod corpus;
mod fixtures;
mod judgement;
mod reading;
