/** The supervisor's notice to a relay that it has begun a call. One that it never began can go to its successor. */
export const TAKEN = 'pillion/taken';
